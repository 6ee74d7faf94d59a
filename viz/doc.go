// Package viz draws plans, domains and runs.
//
// [Plan], [Domain] and [Run] return a [Diagram], which can be written as Mermaid, as DOT or as text for a terminal.
// [NewTimeline] lays a run's attempts, waits and replans out in time, as SVG or as text.
// [NewGantt] does the same for a plan's schedule, and also as Mermaid.
//
// The same input always gives the same bytes. Names and messages stay text in every format, whatever they hold.
package viz
