// Release builds the command for each platform, as archives with their checksums. From the root of the checkout:
//
//	go run ./internal/release [-output dist] [OS/ARCH...]
//
// The version is the one that the go command finds: the commit's tag, or else a pseudo-version.
package main

import (
	"crypto/sha256"
	"debug/buildinfo"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

const command = "./cmd/goapher"

func main() {
	log.SetFlags(0)
	output := flag.String("output", "dist", "the folder for the archives")
	flag.Parse()
	platforms := flag.Args()
	if len(platforms) == 0 {
		platforms = []string{"linux/amd64", "linux/arm64", "darwin/amd64", "darwin/arm64", "windows/amd64", "windows/arm64"}
	}
	if err := release(*output, platforms); err != nil {
		log.Fatal(err)
	}
}

func release(output string, platforms []string) error {
	if err := os.MkdirAll(output, 0o755); err != nil {
		return err
	}
	var sums strings.Builder
	for _, platform := range platforms {
		name, content, err := build(platform)
		if err != nil {
			return fmt.Errorf("%s: %w", platform, err)
		}
		if err := os.WriteFile(filepath.Join(output, name), content, 0o644); err != nil {
			return err
		}
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(content), name)
		fmt.Println(filepath.Join(output, name))
	}
	return os.WriteFile(filepath.Join(output, "checksums.txt"), []byte(sums.String()), 0o644)
}

// build returns the archive of one platform. The same commit gives the same bytes.
func build(platform string) (name string, content []byte, err error) {
	goos, goarch, _ := strings.Cut(platform, "/")
	env := append(os.Environ(), "CGO_ENABLED=0", "GOOS="+goos, "GOARCH="+goarch)
	program, extension, pack := "goapher", ".tar.gz", tarball
	if goos == "windows" {
		program, extension, pack = "goapher.exe", ".zip", zipped
	}

	scratch, err := os.MkdirTemp("", "release")
	if err != nil {
		return "", nil, err
	}
	defer os.RemoveAll(scratch)
	binary := filepath.Join(scratch, program)
	if _, err := goCommand(env, "build", "-trimpath", "-buildvcs=true", "-ldflags=-s -w", "-o", binary, command); err != nil {
		return "", nil, err
	}
	info, err := buildinfo.ReadFile(binary)
	if err != nil {
		return "", nil, err
	}
	var committed time.Time
	for _, setting := range info.Settings {
		if setting.Key == "vcs.time" {
			committed, _ = time.Parse(time.RFC3339, setting.Value) // the go command wrote it
		}
	}

	notices, err := licences(env)
	if err != nil {
		return "", nil, err
	}
	files := []file{{"THIRD_PARTY_LICENSES", 0o644, notices}}
	for _, from := range []struct {
		path string
		mode os.FileMode
	}{{binary, 0o755}, {"LICENSE", 0o644}, {"README.md", 0o644}} {
		content, err := os.ReadFile(from.path)
		if err != nil {
			return "", nil, err
		}
		files = append(files, file{filepath.Base(from.path), from.mode, content})
	}
	content, err = pack(files, committed)
	return fmt.Sprintf("goapher_%s_%s_%s%s", strings.TrimPrefix(info.Main.Version, "v"), goos, goarch, extension), content, err
}

func goCommand(env []string, args ...string) (string, error) {
	cmd := exec.Command("go", args...)
	cmd.Env, cmd.Stderr = env, os.Stderr
	output, err := cmd.Output()
	return string(output), err
}
