// Package docs holds the manual. Its tests compile the pages' Go code, load their YAML and follow their links.
package docs
