// A page's scripts share one scope. TypeScript's checker finds the names that are not defined.
const { configs } = require("@eslint/js");

module.exports = [configs.recommended, { languageOptions: { sourceType: "script" }, rules: { "no-undef": "off" } }];
