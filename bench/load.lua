-- For wrk: posts <folder>/body, and counts the answers that differ from <folder>/expected.
local threads = {}

local function read(path)
  return assert(io.open(path, "rb")):read("*a")
end

function setup(thread)
  table.insert(threads, thread)
end

function init(args)
  wrk.method = "POST"
  wrk.headers["Content-Type"] = "application/json"
  wrk.body = read(args[1] .. "/body")
  expected = read(args[1] .. "/expected")
  wrong = 0
end

function response(status, _, body)
  if status ~= 200 or body ~= expected then wrong = wrong + 1 end
end

function done(summary, latency)
  local errors = summary.errors
  local wrong = threads[1]:get("wrong") + errors.connect + errors.read + errors.write + errors.timeout
  print(string.format('{"rate": %f, "p50": %f, "p99": %f, "wrong": %d}',
    summary.requests / summary.duration * 1e6, latency:percentile(50) / 1000, latency:percentile(99) / 1000, wrong))
end
