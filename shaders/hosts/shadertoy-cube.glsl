// The target is a column of the six faces.
    int sg_face = int(gl_FragCoord.y / iResolution.y);
    vec2 sg_place = vec2(gl_FragCoord.x, mod(gl_FragCoord.y, iResolution.y));
    vec3 sg_at = vec3(2.0 * sg_place / iResolution.xy - 1.0, 1.0);
    vec3 sg_ways[6] = vec3[](
        sg_at.zyx * vec3(1.0, -1.0, -1.0), sg_at.zyx * vec3(-1.0, -1.0, 1.0),
        sg_at.xzy, sg_at.xzy * vec3(1.0, -1.0, -1.0),
        sg_at * vec3(1.0, -1.0, 1.0), -sg_at);
    mainCubemap(sg_pixel, sg_place, vec3(0.0), normalize(sg_ways[sg_face]));
