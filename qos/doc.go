// Package qos decides whether a failed attempt is tried again, and after how long.
//
// An [ActionQos] says what is safe for an action. The error that the action returns says what happened:
// mark it with [Permanent], [NotApplied], [RetryAfter], [Unknown] or [Abort], or leave it to [Classify], which
// knows timeouts, network failures and HTTP statuses. [ActionQos.Decide] puts the two together. The executor of
// package graph and the stand-alone loop [Do] both ask it, so they cannot disagree.
package qos
