package temporalrun

// WorkflowType is the name under which [Worker.Workflow] is registered.
const WorkflowType = workflowType

// Workflow returns the workflow function.
func (w *Worker) Workflow() any { return w.drive }

// LimitHistory spares a test the time to fill a history.
func (w *Worker) LimitHistory(bytes int) { w.historyBytes = bytes }
