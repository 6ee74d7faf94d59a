// Package phrase puts lists of names and durations into English sentences.
package phrase
