package worker

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"time"

	quickjson "github.com/go-json-experiment/json/v1"

	"tribunal/shared/tools"
)

const (
	// modeVariable tells the binary that it was started as a worker.
	modeVariable = "TRIBUNAL_WORKER"
	// MaxHeapBytes is the memory past which a worker ends itself, before the system has to choose a victim.
	MaxHeapBytes = 2 << 30
	// softHeapBytes makes the collector work harder before a large sample doubles the heap.
	softHeapBytes    = 768 << 20
	maxStackBytes    = 256 << 20
	largeSampleBytes = 64 << 20
)

// IsWorker reports whether this process was started by a Pool. If so, main must call Serve and exit.
func IsWorker() bool { return os.Getenv(modeVariable) != "" }

// Serve runs jobs from standard input until the pipeline closes it.
func Serve(all []tools.Tool) {
	state, _ := json.Marshal(confineSelf()) // it is plain data
	replies := json.NewEncoder(os.Stdout)
	replies.SetEscapeHTML(false)
	os.Stdout = os.Stderr // a library that prints must not corrupt the replies
	debug.SetMaxStack(maxStackBytes)
	debug.SetMemoryLimit(softHeapBytes)
	CollectLessOften()
	go watchMemory()

	direct := NewDirect(all)
	var writing sync.Mutex
	for requests := quickjson.NewDecoder(os.Stdin); ; {
		var next request
		if requests.Decode(&next) != nil {
			return
		}
		go func() {
			result, err := Result{Output: state}, error(nil)
			if next.Job.Tool != stateTool {
				result, err = direct.Run(context.Background(), next.Job)
			}
			answer := reply{ID: next.ID, Result: result}
			if err != nil {
				answer.DiskFull = err.Error()
			}
			// The next tool may load the same file, and would otherwise do so beside this one's dead copy.
			if next.Job.File.Sample.Size > largeSampleBytes {
				runtime.GC()
			}
			writing.Lock()
			defer writing.Unlock()
			if err := replies.Encode(answer); err != nil {
				die(err.Error())
			}
		}()
	}
}

func watchMemory() {
	heap := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	for range time.Tick(100 * time.Millisecond) {
		if metrics.Read(heap); heap[0].Value.Uint64() > MaxHeapBytes {
			die(fmt.Sprintf("it used over %d GiB of memory", MaxHeapBytes>>30))
		}
	}
}

func die(cause string) {
	fmt.Fprintln(os.Stderr, fatalPrefix+cause)
	os.Exit(2)
}
