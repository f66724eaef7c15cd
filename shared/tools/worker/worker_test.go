package worker

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"tribunal/shared/store/diskfull"
	"tribunal/shared/tools"
)

func recurse(n int) int { return recurse(n+1) + 1 } //nolint:staticcheck // the overflow is the test

func unruly() []tools.Tool {
	tool := func(name string, run func(*tools.File) (string, error)) tools.Tool {
		return tools.New(tools.Spec{Name: name}, func(_ context.Context, f *tools.File, _ tools.NoArgs) (string, error) { return run(f) })
	}
	return []tools.Tool{
		tool("read", func(f *tools.File) (string, error) {
			time.Sleep(50 * time.Millisecond)
			data, err := os.ReadFile(f.LocalPath)
			return string(data), err
		}),
		tool("panic", func(*tools.File) (string, error) { panic("bad header") }),
		tool("overflow", func(*tools.File) (string, error) { return string(rune(recurse(0))), nil }),
		tool("write", func(f *tools.File) (string, error) {
			return tools.Memo(f, "write", func() (string, error) {
				if _, err := os.Stat(f.LocalPath + ".room"); err != nil {
					return "", &os.PathError{Op: "write", Path: "index", Err: syscall.ENOSPC}
				}
				return "written", nil
			})
		}),
		try("try"), try("try outside"),
		tool("hang", func(*tools.File) (string, error) { select {} }),
	}
}

func TestMain(m *testing.M) {
	if IsWorker() {
		Serve(unruly())
		return
	}
	os.Exit(m.Run())
}

func job(t *testing.T, tool, content string) Job {
	path := filepath.Join(t.TempDir(), "sample")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return Job{Tool: tool, File: File{LocalPath: path}}
}

func TestAToolsDeathFailsThatToolAlone(t *testing.T) {
	pool := NewPool(time.Minute)
	defer pool.Close()
	for tool, cause := range map[string]string{"panic": "bad header", "overflow": "stack overflow"} {
		var jobs sync.WaitGroup
		for _, content := range []string{"one", "<two>", "three"} {
			innocent := job(t, "read", content)
			jobs.Go(func() {
				if result, err := pool.Run(t.Context(), innocent); err != nil || string(result.Output) != `"`+content+`"` {
					t.Errorf("beside %s: got %s, %v, %v", tool, result.Output, result.Error, err)
				}
			})
		}
		result, err := pool.Run(t.Context(), job(t, tool, ""))
		if err != nil || result.Error == nil || result.Error.Status != tools.StatusFailed || !strings.Contains(result.Error.Message, cause) {
			t.Errorf("%s: got %v, %v", tool, result.Error, err)
		}
		jobs.Wait()
	}
}

func TestALoopIsStoppedAtTheDeadline(t *testing.T) {
	pool := NewPool(200 * time.Millisecond)
	defer pool.Close()
	result, err := pool.Run(t.Context(), job(t, "hang", ""))
	if err != nil || result.Error == nil || !strings.Contains(result.Error.Message, "stopped after") {
		t.Fatalf("got %v, %v", result.Error, err)
	}
	pool.deadline = time.Minute
	if result, _ := pool.Run(t.Context(), job(t, "read", "next")); string(result.Output) != `"next"` {
		t.Fatalf("after the time-out: %s, %v", result.Output, result.Error)
	}
}

func TestCancellingIsNotAToolsFailure(t *testing.T) {
	pool := NewPool(time.Minute)
	defer pool.Close()
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if result, err := pool.Run(ctx, job(t, "hang", "")); err == nil || result.Error != nil {
		t.Fatalf("got %v, %v", result.Error, err)
	}
}

func TestAFullDiskIsNotAToolsFailureAndIsNotRemembered(t *testing.T) {
	pool := NewPool(time.Minute)
	defer pool.Close()
	write := job(t, "write", "")
	if result, err := pool.Run(t.Context(), write); !diskfull.Is(err) || strings.Count(err.Error(), "free some space") != 1 {
		t.Fatalf("got %v, %v", result.Error, err)
	}
	if err := os.WriteFile(write.File.LocalPath+".room", nil, 0o600); err != nil {
		t.Fatal(err)
	}
	if result, err := pool.Run(t.Context(), write); err != nil || string(result.Output) != `"written"` {
		t.Errorf("with room again: %v, %v", result.Error, err)
	}
}
