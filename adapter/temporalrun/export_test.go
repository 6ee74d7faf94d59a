package temporalrun

// WorkflowType is the name under which [Worker.Workflow] is registered.
const WorkflowType = workflowType

// Workflow returns the workflow function.
func (w *Worker) Workflow() any { return w.drive }
