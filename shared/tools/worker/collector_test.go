package worker

import "testing"

func TestOnlyASmallHeapMayGrowPastTwiceItsSize(t *testing.T) {
	for live, want := range map[uint64]int{0: 1200, 12 << 20: 400, 48 << 20: 100, 1 << 30: 100} {
		if got := growthPercent(live); got != want {
			t.Errorf("a heap of %d bytes may grow by %d%%, want %d%%", live, got, want)
		}
	}
}
