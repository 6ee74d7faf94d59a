package recovery

import (
	"strings"

	"github.com/goapher/goapher/internal/text/redact"
)

// guessCategory is for an error that nothing matched. The tool's name decides, unless it says nothing or is that of a
// shell, which passes on the errors of every kind of program: then the error's own words come first.
func guessCategory(e *errorText, tool string) Category {
	byTool := categoryOfTool(tool)
	if byTool != Unknown && byTool != BashError {
		return byTool
	}
	found := distinctWords(redact.Clip(e.text, maxExcerpt))
	best, most := byTool, 0
	for _, category := range Categories() {
		switch n := countIn(found, category.vocabulary()); {
		case n > most:
			best, most = category, n
		case n == most:
			best = byTool
		}
	}
	return best
}

// categoryOfTool guesses from a tool's name what its errors are about.
func categoryOfTool(name string) Category {
	parts := words(name)
	has := func(list string) bool { return countIn(parts, list) > 0 }
	switch {
	case has(" test tests pytest jest vitest mocha unittest "):
		return TestError
	case has(" edit editor multiedit replace patch insert "):
		return EditError
	case has(" write save mkdir append "):
		return WriteError
	case has(" http fetch curl wget web url api request download upload llm "):
		return NetworkError
	case has(" read view cat open grep glob ls "):
		return ReadError
	case has(" import pip install "):
		return ImportError
	case has(" tsc mypy typecheck "):
		return TypeError
	case has(" bash sh zsh shell terminal command cmd exec git "):
		return BashError
	}
	return Unknown
}

// vocabulary lists the words that point to a category, each between spaces.
func (c Category) vocabulary() string {
	switch c {
	case BashError:
		return " bash shell command git branch commit flag subcommand stdin "
	case EditError:
		return " edit edits editing patch hunk diff replace replacement merge "
	case ReadError:
		return " read reading readable unreadable decode decoding archive "
	case WriteError:
		return " write writing written writable overwrite save saving insert delete "
	case TestError:
		return " test tests assert assertion snapshot snapshots fixture "
	case NetworkError:
		return " network connection connect socket server host upstream gateway endpoint http https api request requests response "
	case ImportError:
		return " import module package library dependency dependencies install installed "
	case TypeError:
		return " type compile syntax parse schema integer boolean "
	}
	return ""
}

// countIn counts the words that are in a list, which has each between spaces.
func countIn(found []string, list string) (n int) {
	for _, word := range found {
		if strings.Contains(list, " "+word+" ") {
			n++
		}
	}
	return n
}
