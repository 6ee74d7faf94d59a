// Package view folds a run's journal into what the API shows: a task with its subtasks, its history and its report.
// Nothing here is stored, and nothing decides how a run goes.
//
// The doc tags become the descriptions in the OpenAPI document.
package view
