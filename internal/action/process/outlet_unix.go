//go:build unix

package process

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"sync"
	"syscall"
	"time"
)

// capture puts pipes between cmd and the writers that it has for its output. Call the function that it returns once cmd
// has ended, or could not be started.
//
// Package exec would close its own pipes, and a daemon that the command started would die of its next line of log.
func capture(cmd *exec.Cmd) (finish func(), err error) {
	var copying sync.WaitGroup
	var readers, writers []*os.File
	finish = func() {
		for i := range readers {
			writers[i].Close()
			_ = readers[i].SetReadDeadline(time.Now().Add(drain)) // it fails for a pipe that has been read to its end
		}
		copying.Wait()
	}
	for _, stream := range []*io.Writer{&cmd.Stdout, &cmd.Stderr} {
		to := *stream
		if to == nil {
			continue
		}
		r, w, err := os.Pipe()
		if err != nil {
			finish()
			return nil, err
		}
		readers, writers, *stream = append(readers, r), append(writers, w), w
		copying.Go(func() {
			defer r.Close()
			if _, err := io.Copy(to, r); errors.Is(err, os.ErrDeadlineExceeded) {
				discard(r)
			}
		})
	}
	return finish, nil
}

// discard leaves a pipe to a process that reads it for as long as anyone can write to it, even after this one has ended.
func discard(pipe *os.File) {
	cat := exec.Command("cat")
	cat.Stdin, cat.Dir, cat.Env, cat.SysProcAttr = pipe, "/", []string{}, &syscall.SysProcAttr{Setsid: true}
	if cat.Start() == nil {
		go func() { _ = cat.Wait() }() // only to reap it
	}
}
