package worker

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// leastGrowth is about how much a process may allocate between collections, however little it holds.
	leastGrowth = 48 << 20
	// leastHeap is the size that the runtime takes a smaller heap to have.
	leastHeap = 4 << 20
)

// CollectLessOften keeps a small heap from being collected after every few megabytes. A higher GOGC would also
// multiply a large heap, so this sets it afresh after each collection. A user's own GOGC stands.
func CollectLessOften() {
	if os.Getenv("GOGC") != "" {
		return
	}
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(growthPercent(live[0].Value.Uint64()))
	runtime.AddCleanup(new(*int), func(struct{}) { CollectLessOften() }, struct{}{})
}

func growthPercent(liveBytes uint64) int {
	return int(max(100, 100*leastGrowth/max(liveBytes, leastHeap)))
}
