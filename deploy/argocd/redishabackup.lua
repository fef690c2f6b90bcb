local status = obj.status or {}
local verdicts = { Completed = "Healthy", Failed = "Degraded" }
return { status = verdicts[status.phase or ""] or "Progressing", message = status.message or "Waiting for the operator" }
