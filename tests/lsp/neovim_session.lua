-- Works on trade.pl as a user would, and prints what Neovim then shows as JSON.
local seen = {}

local function wait_for(what, condition)
  assert(vim.wait(30000, condition, 10), "Neovim never got " .. what)
end

local function text(buffer)
  return table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, false), "\n") .. "\n"
end

local function column_of(word)
  vim.fn.cursor(1, 1)
  return vim.fn.searchpos(word)[2] - 1
end

local function token_at(word)
  local column = column_of(word)
  local tokens = vim.lsp.semantic_tokens.get_at_pos(0, vim.fn.line(".") - 1, column)
  return tokens and tokens[1] and tokens[1].type
end

vim.cmd.edit("script.pl")
seen.other_filetype = vim.bo.filetype

vim.cmd.edit("trade.pl")
local program = vim.api.nvim_get_current_buf()
wait_for("a client", function() return vim.lsp.get_clients({ bufnr = 0 })[1] ~= nil end)
seen.encoding = vim.lsp.get_clients()[1].offset_encoding

wait_for("hints", function() return #vim.lsp.inlay_hint.get({ bufnr = 0 }) > 0 end)
wait_for("roles", function() return token_at("trades(") ~= nil end)
seen.tokens = vim.tbl_map(token_at, { "need(", "trades(", "neg_prod(", "country(" })
seen.syntax = vim.bo.syntax

vim.api.nvim_buf_set_lines(0, -1, -1, false, { "query(cor" })
wait_for("a syntax error", function()
  return vim.iter(vim.diagnostic.get(0)):any(function(d) return d.code == "syntax-error" end)
end)
local params = vim.lsp.util.make_position_params(0, seen.encoding)
params.position = { line = vim.fn.line("$") - 1, character = 9 }
local _, reply = next(vim.lsp.buf_request_sync(0, "textDocument/completion", params, 30000))
seen.completion = vim.tbl_map(function(item) return item.label end, reply.result.items)
vim.api.nvim_buf_set_lines(0, -2, -1, false, {})

vim.lsp.buf.format({ timeout_ms = 30000 })
column_of("country(")
vim.lsp.buf.rename("nation")
wait_for("the rename", function() return text(program):find("nation") ~= nil end)
seen.program = text(program)
vim.cmd("silent wall")

column_of("nation(")
vim.lsp.buf.definition()
wait_for("the definition", function() return vim.fn.expand("%:t") == "facts.pl" end)
seen.facts = text(0)

io.stdout:write(vim.json.encode(seen))
vim.cmd("quitall!")
