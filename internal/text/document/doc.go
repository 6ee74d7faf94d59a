// Package document parses YAML and JSON into one tree whose nodes know their line.
//
// [Parse] resolves anchors and merge keys, refuses duplicate keys, and bounds what a file can cost to read.
package document
