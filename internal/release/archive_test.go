package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"io"
	"io/fs"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAProgramComesOutOfEitherArchiveAsItWentIn(t *testing.T) {
	want := []file{{"goapher", 0o755, []byte("a program")}}

	packed, err := tarball(want, time.Unix(1e9, 0))
	require.NoError(t, err)
	unzipped, err := gzip.NewReader(bytes.NewReader(packed))
	require.NoError(t, err)
	tarred := tar.NewReader(unzipped)
	header, err := tarred.Next()
	require.NoError(t, err)
	content, err := io.ReadAll(tarred)
	require.NoError(t, err)
	assert.Equal(t, want, []file{{header.Name, header.FileInfo().Mode(), content}})

	packed, err = zipped(want, time.Unix(1e9, 0))
	require.NoError(t, err)
	folder, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
	require.NoError(t, err)
	content, err = fs.ReadFile(folder, "goapher")
	require.NoError(t, err)
	assert.Equal(t, want, []file{{folder.File[0].Name, folder.File[0].Mode(), content}})
}

func TestTheLinkedModulesLicencesAreGathered(t *testing.T) {
	t.Chdir("../..")
	notices, err := licences(os.Environ())
	require.NoError(t, err)
	assert.Contains(t, string(notices), "==== github.com/spf13/cobra v")
}
