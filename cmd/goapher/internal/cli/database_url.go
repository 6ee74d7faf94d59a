package cli

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"
)

// A location is where a database is. Exactly one of its fields is set.
type location struct {
	path string // of a SQLite file
	url  string // of a PostgreSQL database, with any password
}

const exampleURL = "postgres://user@host:5432/database"

var (
	postgresScheme = regexp.MustCompile(`(?i)^\s*postgres(ql)?://`)
	// A scheme has two letters or more, since one is a drive on Windows.
	anyScheme = regexp.MustCompile(`^\s*([a-zA-Z][\w+.-]+(:[a-zA-Z]+)?://)`)
	// keywordDSN matches a connection string such as "host=db dbname=shop".
	keywordDSN = regexp.MustCompile(`(?i)^[\s"']*(host|hostaddr|port|dbname|user|password|passfile|service|sslmode|server|database)\s*=|^\w+=[^/\\]*[\s;]\w+=`)
	// damagedURL matches a URL that has kept its quotes, or lost its scheme or a slash.
	damagedURL = regexp.MustCompile(`(?i)^[^/\\]{2,}://|^\s*postgres(ql)?:|^[^/\\]*:[^/\\]*@`)
)

// parseLocation refuses what is meant for a database server but is no PostgreSQL URL. Taken as a path, that would make
// a file with a password in its name. Its errors do not quote the text, for the same reason.
func parseLocation(text string) (location, error) {
	const wanted = "give a PostgreSQL URL, such as " + exampleURL + ", or the path of a SQLite file"
	const pathHint = " (if it is one, begin it with ./)"
	if scheme := postgresScheme.FindString(text); scheme != "" {
		return location{url: strings.TrimSpace(strings.ToLower(scheme) + text[len(scheme):])}, nil
	}
	if match := anyScheme.FindStringSubmatch(text); match != nil {
		return location{}, fmt.Errorf("the scheme %s is not supported: %s", match[1], wanted)
	}
	if keywordDSN.MatchString(text) {
		return location{}, errors.New("a connection string of keywords is not supported: " + wanted + pathHint)
	}
	if damagedURL.MatchString(text) {
		return location{}, errors.New("it looks like a URL, but does not begin with postgres://: " + wanted + pathHint)
	}
	return location{path: text}, nil
}

// String returns the path, or the URL without its password.
func (l location) String() string {
	if l.url == "" {
		return l.path
	}
	return withoutPassword(l.url)
}

// withoutPassword takes the passwords out of a URL, also one in which an @, a / or a ? was not escaped. It does not use
// [url.Parse], which refuses some of the URLs that PostgreSQL's clients take.
func withoutPassword(text string) string {
	scheme, rest, _ := strings.Cut(text, "://")
	host := 0
	if i := strings.IndexAny(rest, "@/"); i >= 0 && rest[i] == '@' {
		host = i
	}
	address, query, _ := strings.Cut(rest[host:], "?")
	address = rest[:host] + address
	if at := strings.LastIndexByte(address, '@'); at >= 0 {
		user, _, _ := strings.Cut(address[:at], ":")
		address = user + address[at:]
	}
	if query = strings.Join(slices.DeleteFunc(strings.Split(query, "&"), setsPassword), "&"); query != "" {
		address += "?" + query
	}
	return scheme + "://" + address
}

func setsPassword(parameter string) bool {
	name, _, _ := strings.Cut(parameter, "=")
	name, _ = url.PathUnescape(name) // the server's client refuses a name that cannot be read
	return strings.Contains(strings.ToLower(name), "password")
}

// hideDatabasePassword takes the password out of the variable, which the commands of actions inherit. The rest stays,
// or a goapher that an action calls would quietly use the default file.
func hideDatabasePassword() error {
	switch at, err := parseLocation(os.Getenv(databaseVariable)); {
	case err != nil:
		return os.Unsetenv(databaseVariable)
	case at.url != "":
		return os.Setenv(databaseVariable, at.String())
	}
	return nil
}

// hidePasswordsOf takes out of an error's message the password of any PostgreSQL URL among the arguments. An error
// quotes one that was given in the wrong place, as in "goapher runs postgres://…".
func hidePasswordsOf(args []string, message string) string {
	for _, arg := range args {
		if _, value, isFlag := strings.Cut(arg, "="); isFlag && strings.HasPrefix(arg, "-") {
			arg = value
		}
		if postgresScheme.MatchString(arg) {
			message = strings.ReplaceAll(message, arg, withoutPassword(arg))
		}
	}
	return message
}
