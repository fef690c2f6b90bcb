local status = obj.status
if status == nil or status.conditions == nil or status.observedGeneration ~= obj.metadata.generation then
  return { status = "Progressing", message = "Waiting for the operator" }
end

local conditions = {}
for _, condition in ipairs(status.conditions) do
  conditions[condition.type] = condition
end

-- The first row that fits decides.
local verdicts = {
  { type = "Stalled", status = "True", health = "Degraded" },
  { type = "PossibleDataLoss", status = "True", health = "Degraded" },
  { type = "Reconciling", reason = "Paused", health = "Suspended" },
  { type = "Reconciling", status = "True", health = "Progressing" },
  { type = "Ready", status = "False", health = "Degraded" },
  { type = "Degraded", status = "True", health = "Degraded" },
  { type = "Ready", status = "True", health = "Healthy" },
}
for _, verdict in ipairs(verdicts) do
  local condition = conditions[verdict.type]
  if condition ~= nil and (condition.status == verdict.status or condition.reason == verdict.reason) then
    return { status = verdict.health, message = condition.message }
  end
end
return { status = "Progressing", message = "Waiting for the operator" }
