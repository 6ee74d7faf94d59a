package mcptools

import (
	"errors"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/goapher/goapher/internal/text/redact"
	"github.com/goapher/goapher/qos"
)

var (
	// ordinary matches the variables that a program needs to start and to reach the network.
	ordinary = regexp.MustCompile(`(?i)^(PATH|HOME|USER|LOGNAME|SHELL|TERM|TZ|LANG|LC_\w+|XDG_\w+|TMPDIR|TE?MP|` +
		`(HTTPS?|ALL|NO)_PROXY|SSL_CERT_(FILE|DIR)|NODE_EXTRA_CA_CERTS|NODE_PATH|PYTHONPATH|VIRTUAL_ENV|JAVA_HOME|` +
		`SYSTEM(ROOT|DRIVE)|COMSPEC|PATHEXT|USER(NAME|PROFILE)|HOME(DRIVE|PATH)|(LOCAL)?APPDATA|PROGRAMFILES)=`)
	anyURL = regexp.MustCompile(`https?://(?:[^\s"/]*@)?([^\s"/?#]*)[^\s"]*`)
)

// environment keeps this process's keys from a command, which is often someone else's program.
func (s Server) environment() []string {
	inherited := slices.DeleteFunc(os.Environ(), func(variable string) bool { return !ordinary.MatchString(variable) })
	return append(inherited, s.Env...)
}

// secrets returns what the server is given and must not echo into a journal.
func (s Server) secrets() []string {
	const shortest = 8 // a version or a flag is no secret
	var all []string
	for _, values := range s.Header {
		for _, value := range values {
			all = append(all, value[strings.LastIndexByte(value, ' ')+1:]) // without a scheme, such as Bearer
		}
	}
	for _, variable := range s.Env {
		if name, value, _ := strings.Cut(variable, "="); redact.IsSecret(name) || strings.HasSuffix(name, "_KEY") {
			all = append(all, value)
		}
	}
	slices.SortFunc(all, func(a, b string) int { return len(b) - len(a) })
	return slices.DeleteFunc(all, func(secret string) bool { return len(secret) < shortest })
}

// masked returns err with its classes, and without the link's secrets.
func (l *link) masked(err error) error {
	if err == nil {
		return nil
	}
	text := err.Error()
	for _, secret := range l.secrets {
		text = strings.ReplaceAll(text, secret, redact.Mask)
	}
	if text == err.Error() {
		return err
	}
	return qos.Classify(err).Mark(errors.New(text))
}

// withoutURLs returns an error's text with only the host of each URL, since the rest may be a secret.
func withoutURLs(err error) string { return anyURL.ReplaceAllString(err.Error(), "$1") }
