// Command notebooks refreshes the outputs of the Jupyter notebooks in this folder. From the root of a checkout:
//
//	go run ./notebooks
//
// The notebooks are written for the GoNB kernel, but this needs only Go: it follows the kernel's rules for cells, as
// far as the notebooks use them.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := refresh(ctx, "notebooks")
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "notebooks:", err)
		os.Exit(1)
	}
}

func refresh(ctx context.Context, folder string) error {
	books, err := readAll(folder)
	if err == nil {
		err = execute(ctx, folder, books)
	}
	for i := 0; err == nil && i < len(books); i++ {
		fmt.Println(books[i].path)
		err = books[i].write()
	}
	return err
}
