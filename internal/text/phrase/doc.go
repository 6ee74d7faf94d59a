// Package phrase puts lists of names into English sentences.
package phrase
