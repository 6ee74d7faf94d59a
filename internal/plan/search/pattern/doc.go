// Package pattern bounds the cost to the goal with pattern databases.
//
// A pattern is a few of a task's variables. The task as those alone see it, its
// projection, is small enough to solve for every state. A [Learner] chooses
// patterns by the faults in their plans (Rovner, Sievers and Helmert, 2019), and
// shares the actions' costs among them so that their bounds add up (saturated
// cost partitioning: Seipp, Keller and Helmert, 2020). The result is [Tables],
// which estimate a state in a few look-ups.
package pattern
