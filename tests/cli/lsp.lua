-- Drives `shadergym lsp` with Neovim's own client. tests/cli/lsp.rs names the scenario.

local PATIENCE = 120000
local published = {}

local client = vim.lsp.start_client({
  cmd = { vim.env.SHADERGYM, "lsp" },
  root_dir = vim.fn.getcwd(),
  flags = { debounce_text_changes = 0 },
  handlers = {
    ["textDocument/publishDiagnostics"] = function(err, result, context, config)
      table.insert(published, result)
      vim.lsp.diagnostic.on_publish_diagnostics(err, result, context, config)
    end,
  },
})

local function wait(what, holds)
  assert(vim.wait(PATIENCE, holds, 10), what .. "; saw " .. vim.inspect(vim.diagnostic.get(0)))
end

local function open(path)
  vim.cmd("edit! " .. path)
  vim.lsp.buf_attach_client(0, client)
  wait("the server", function()
    return vim.lsp.get_client_by_id(client).initialized
  end)
end

-- Types the solution of light-falloff with one edit, and gives the edited row.
local function type_solution(find, replace)
  local lines, row = vim.fn.readfile(vim.env.EXERCISES .. "/light-falloff/solution/light.frag"), nil
  for number, line in ipairs(lines) do
    local first, last = line:find(find, 1, true)
    if first then
      lines[number], row = line:sub(1, first - 1) .. replace .. line:sub(last + 1), number - 1
    end
  end
  vim.api.nvim_buf_set_lines(0, 0, -1, false, lines)
  return assert(row, find)
end

local function diagnostic(text)
  local found
  wait(text, function()
    found = vim.tbl_filter(function(each)
      return each.message:find(text, 1, true)
    end, vim.diagnostic.get(0))[1]
    return found ~= nil
  end)
  return found
end

local function has_none()
  wait("no diagnostics", function()
    return #vim.diagnostic.get(0) == 0
  end)
end

local function request(method, params)
  params.textDocument = { uri = vim.uri_from_bufnr(0) }
  local reply = vim.lsp.buf_request_sync(0, method, params, PATIENCE)[client]
  assert(not reply.error, vim.inspect(reply))
  return reply.result
end

local function hint_at(row)
  local range = { start = { line = 0, character = 0 }, ["end"] = { line = 999, character = 0 } }
  return vim.tbl_filter(function(hint)
    return hint.position.line == row
  end, request("textDocument/inlayHint", { range = range }))[1]
end

local function hover(word)
  assert(vim.fn.search("\\<" .. word .. "\\>") > 0, word)
  return request("textDocument/hover", vim.lsp.util.make_position_params(0, "utf-16")).contents.value
end

local function holds(text, part)
  assert(text:find(part, 1, true), part .. " is not in " .. text)
end

local scenarios = {}

function scenarios.typing()
  open("light-falloff/light.frag")
  diagnostic("missing")
  local row = type_solution("normalize(toEye)", "/* é 🙂 */ normalize(toeye)")
  local found = diagnostic("`toeye` is not declared")
  assert(found.lnum == row and found.severity == vim.diagnostic.severity.ERROR)
  assert(vim.fn.getline(row + 1):sub(found.col + 1, found.end_col) == "toeye", vim.inspect(found))
  holds(vim.fn.system("cat light-falloff/light.frag"), "TODO")
  type_solution("toEye", "toEye")
  vim.cmd("write")
  has_none()
end

function scenarios.saving()
  open("light-falloff/light.frag")
  local row = type_solution("normalize(l + v);", "normalize(l - v); // é 🙂")
  vim.cmd("write")
  assert(diagnostic("slipped").lnum == row)
  local hint = hint_at(row)
  holds(hint.label, "and should be (")
  assert(hint.position.character == select(2, vim.str_utfindex(vim.fn.getline(row + 1))))

  vim.fn.append(0, "// One more line.")
  wait("the step to move along", function()
    return diagnostic("slipped").lnum == row + 1
  end)
  assert(hint_at(row + 1).label == hint.label)

  -- As the window writes it. A screenshot's stamp has the same setup.
  local camera = { eye = { 0, 0, 4 }, target = { 0, 0, 0 }, roll_degrees = 0, fov_degrees = 40 }
  local setup = { view = "owl", seed = 0, camera = camera, time = 0, objects = { 0 }, set = vim.empty_dict() }
  local pin = { exercise = "light-falloff", setup = setup, size = { 64, 64 }, pixel = { 33, 34 } }
  vim.fn.writefile({ vim.fn.json_encode(pin) }, ".shadergym/pin.json")
  wait("the pinned pixel", function()
    return hint_at(row + 1).tooltip:find("33,34", 1, true) ~= nil
  end)
  assert(hint_at(row + 1).label ~= hint.label)
end

function scenarios.supplied()
  open("light-falloff/light.frag")
  holds(hover("lightPosition"), "uniform vec3 lightPosition")
  holds(hover("lightPosition"), "A point, in model space")
  holds(hover("normal"), "In model space")
  open("sdf-raymarch/" .. vim.fn.glob("sdf-raymarch/*.glsl"):match("[^/]*$"))
  local offered = {}
  for _, item in ipairs(request("textDocument/completion", { position = { line = 0, character = 0 } })) do
    offered[item.label] = item.detail
  end
  assert(offered.f == "float f(vec3 p)" and offered.rotateY and offered.iTime and not offered.hostField, vim.inspect(offered))
end

function scenarios.hanging()
  open("light-falloff/light.frag")
  type_solution("normalize(l + v);", "normalize(l + v); while (h.x < 9.0) h.x *= 1.0;")
  vim.cmd("write")
  diagnostic("loop")

  -- The compiler takes minutes to fold this.
  local bomb = "const float a0[4000] = float[](" .. string.rep("1.0, ", 3999) .. "1.0);"
  bomb = bomb .. string.rep("h += vec3(a0[int(h.x)]);", 30000)
  type_solution("normalize(l + v);", "normalize(l + v); " .. bomb)
  vim.cmd("write")
  type_solution("normalize(toEye)", "normalize(newest)")
  diagnostic("`newest` is not declared")
  local version = published[#published].version
  type_solution("toEye", "toEye")
  vim.cmd("write")
  has_none()
  assert(hint_at(type_solution("vec3 h =", "vec3 h =")))
  for number = 2, #published do
    assert(published[number].version >= published[number - 1].version, version)
  end
end

local has_passed, why = pcall(scenarios[vim.env.SCENARIO])
io.stdout:write(has_passed and "the scenario has ended\n" or tostring(why) .. "\n")
vim.cmd(has_passed and "qall!" or "cquit!")
