package postgrestest

import (
	"encoding/binary"
	"io"
	"strings"
)

// The first bytes of the messages of PostgreSQL's protocol that the proxy looks at.
const (
	query         = 'Q'
	parse         = 'P'
	bind          = 'B'
	readyForQuery = 'Z' // it follows the commit
)

// A message starts with a byte for its type, and four for its length without that byte.
const lengthSize, headerSize = 4, 5

// readStartup reads a client's first message, which alone has no type.
func readStartup(r io.Reader) ([]byte, error) { return readFrame(r, lengthSize) }

func readMessage(r io.Reader) ([]byte, error) { return readFrame(r, headerSize) }

func readFrame(r io.Reader, header int) ([]byte, error) {
	frame := make([]byte, header)
	if _, err := io.ReadFull(r, frame); err != nil {
		return nil, err
	}
	length := int64(binary.BigEndian.Uint32(frame[header-lengthSize:]))
	body, err := io.ReadAll(io.LimitReader(r, length-lengthSize))
	if err == nil && int64(len(body)) != length-lengthSize {
		return nil, io.ErrUnexpectedEOF
	}
	return append(frame, body...), err
}

// statements holds the text of a connection's prepared statements, by name.
type statements map[string]string

// track follows a client's messages. For one that runs a statement, it returns the statement's text.
func (s statements) track(message []byte) (text string, runs bool) {
	if len(message) <= headerSize {
		return "", false
	}
	first, rest, _ := strings.Cut(string(message[headerSize:]), "\x00")
	second, _, _ := strings.Cut(rest, "\x00")
	switch message[0] {
	case query:
		return first, true
	case bind:
		return s[second], true
	case parse:
		s[first] = second
	}
	return "", false
}
