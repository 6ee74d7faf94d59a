// Package peakheap measures the most memory that a benchmark holds at once. Bytes allocated do not show that.
package peakheap
