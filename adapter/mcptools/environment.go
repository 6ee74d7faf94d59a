package mcptools

import (
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/goapher/goapher/internal/text/redact"
)

// inheritable matches the variables that a program needs to start and to reach the network.
var inheritable = regexp.MustCompile(`(?i)^(PATH|HOME|USER|LOGNAME|SHELL|TERM|TZ|LANG|LC_\w+|XDG_\w+|TMPDIR|TE?MP|` +
	`(HTTPS?|ALL|NO)_PROXY|SSL_CERT_(FILE|DIR)|NODE_EXTRA_CA_CERTS|NODE_PATH|PYTHONPATH|VIRTUAL_ENV|JAVA_HOME|` +
	`SYSTEM(ROOT|DRIVE)|COMSPEC|PATHEXT|USER(NAME|PROFILE)|HOME(DRIVE|PATH)|(LOCAL)?APPDATA|PROGRAMFILES)=`)

// minSecretLength keeps a version or a flag from being taken for a secret.
const minSecretLength = 8

// environment keeps this process's keys from a command, which is often someone else's program.
func (s Server) environment() []string {
	inherited := slices.DeleteFunc(os.Environ(), func(variable string) bool { return !inheritable.MatchString(variable) })
	return append(inherited, s.Env...)
}

// masker masks what the server is given and must not echo into a journal.
func (s Server) masker() redact.Masker {
	var secrets []redact.Secret
	add := func(value string) {
		if len(value) >= minSecretLength {
			secrets = append(secrets, redact.Secret{Value: value, Placeholder: redact.Mask})
		}
	}
	for _, values := range s.Header {
		for _, value := range values {
			add(value[strings.LastIndexByte(value, ' ')+1:]) // without a scheme, such as Bearer
		}
	}
	for _, variable := range s.Env {
		if name, value, _ := strings.Cut(variable, "="); redact.IsSecret(name) || strings.HasSuffix(name, "_KEY") {
			add(value)
		}
	}
	return redact.NewMasker(secrets...)
}

// environmentMasker masks the variables of this process that a domain file passes to a command, as ${env.NAME}.
// A domain.Template does not say which variables it used, so they are recognized by their values.
func (s Server) environmentMasker() redact.Masker {
	given := strings.Join(slices.Concat(s.Command, s.Env), "\x00")
	var secrets []redact.Secret
	for _, variable := range os.Environ() {
		name, value, _ := strings.Cut(variable, "=")
		value = strings.TrimSpace(value)
		ordinary := inheritable.MatchString(variable) || slices.Contains([]string{"PWD", "OLDPWD", "_"}, name)
		if slices.Contains(s.Env, variable) || !ordinary && len(value) >= minSecretLength && strings.Contains(given, value) {
			secrets = append(secrets, redact.Secret{Value: value, Placeholder: "${env." + name + "}"})
		}
	}
	return redact.NewMasker(secrets...)
}
