// Package redact is the one place where secrets are masked. Other packages only say which values are secret.
//
// It finds a secret in three ways: a [Masker] by its value, [Field] by the name that it is stored under, and [Secrets]
// by the patterns that secrets have in text. [Text] also bounds a text, and strips its terminal codes.
package redact
