package textfile

import (
	"bytes"
	"fmt"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

// An EncodingError reports a byte that is not text in any encoding that can be recognised with certainty.
type EncodingError struct {
	Line int
	Byte byte
}

func (e *EncodingError) Error() string {
	if e.Byte == 0 {
		return "a NUL byte: this is not a text file"
	}
	return fmt.Sprintf("byte 0x%02X is not UTF-8: save the file as UTF-8", e.Byte)
}

// Decode converts UTF-8, UTF-16 or UTF-32, with or without a byte order mark, to UTF-8 whose lines end in "\n".
// Legacy code pages cannot be told apart, so they are refused with an [*EncodingError]. The result may alias data.
func Decode(data []byte) ([]byte, error) {
	if wide := wideEncoding(data); wide != nil {
		var err error
		if data, err = wide.NewDecoder().Bytes(data); err != nil {
			return nil, fmt.Errorf("decoding %v: %w", wide, err)
		}
	}
	data = bytes.TrimLeft(data, "\uFEFF")
	data = bytes.TrimSuffix(data, []byte("\x1a")) // the end-of-file mark that DOS tools append
	if bytes.IndexByte(data, '\r') >= 0 {
		data = bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
		data = bytes.ReplaceAll(data, []byte("\r"), []byte("\n"))
	}
	if at := firstInvalid(data); at >= 0 {
		return nil, &EncodingError{Line: LineAt(data, at), Byte: data[at]}
	}
	return data, nil
}

// wideEncoding goes by the byte order mark or, without one, by the zero bytes around a first character that is ASCII.
func wideEncoding(data []byte) encoding.Encoding {
	starts := func(mark string) bool { return bytes.HasPrefix(data, []byte(mark)) }
	switch {
	case starts("\x00\x00\xFE\xFF"):
		return utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM)
	case starts("\xFF\xFE\x00\x00"):
		return utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM)
	case starts("\xFE\xFF"), len(data) >= 2 && data[0] == 0 && data[1] != 0:
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	case starts("\xFF\xFE"), len(data) >= 2 && data[0] != 0 && data[1] == 0:
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	}
	return nil
}

// firstInvalid returns the offset of a byte that cannot be part of UTF-8 text, or -1.
func firstInvalid(data []byte) int {
	if at := bytes.IndexByte(data, 0); at >= 0 || utf8.Valid(data) {
		return at
	}
	for at := 0; ; {
		r, size := utf8.DecodeRune(data[at:])
		if r == utf8.RuneError && size == 1 {
			return at
		}
		at += size
	}
}
