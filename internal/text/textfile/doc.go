// Package textfile reads text as editors and shells save it, and hands it on as plain UTF-8.
//
// [Read] reads a file of bounded size, and [Decode] converts its bytes.
package textfile
