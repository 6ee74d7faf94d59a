// Package cli is the goapher command. Each of its commands parses flags, calls the library and prints.
//
// To add one, write a file with a method of app that returns a *cobra.Command, and list it in root.go. Results go to
// stdout through app.print, and everything else to stderr. An error that a command returns is bad input, unless it is
// an exitStatus.
package cli
