// Package report shows the results of package tune: as a table of text, as SVG charts drawn by gonum/plot, and as one
// HTML page that needs no other file and runs no script. Names stay text in all of them.
package report
