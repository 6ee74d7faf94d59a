// Package symmetry finds the ways in which a task's facts can be exchanged without changing its actions or its goal, as
// those of two identical hosts can. States that such exchanges turn into each other are equally far from the goal, so
// a search needs only one of them (Pochter and others, 2011; Domshlak and others, 2012).
//
// It may miss a symmetry, or fail to see that two states are alike. It never reports one that is not there.
package symmetry
