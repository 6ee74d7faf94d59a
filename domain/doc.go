// Package domain reads domain files: a state, a goal and actions, in YAML or JSON, for people who write no Go.
//
// [Load] and [Parse] return a [Domain], whose fields are what packages goap and graph take. Its actions run shell
// lines, argument lists and HTTP requests; [NewKind] adds other kinds. Every mistake in a file is reported at once, as
// an [*Error] with its line. [Schema] describes the format to editors, and docs/domain-files.md to people.
//
// A domain file is a program: loading and planning it run nothing, but running it runs its commands.
package domain
