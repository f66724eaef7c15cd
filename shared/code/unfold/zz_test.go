package unfold

import (
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"tribunal/shared/formats/script"
)

func cpu() time.Duration {
	var r syscall.Rusage
	syscall.Getrusage(0, &r)
	return time.Duration(r.Utime.Nano() + r.Stime.Nano())
}
func TestZZ(t *testing.T) {
	b, _ := os.ReadFile(os.Getenv("LIST"))
	tot := map[string]time.Duration{}
	for _, p := range strings.Fields(string(b)) {
		s, _ := os.ReadFile(p)
		l := "javascript"
		if strings.HasSuffix(p, ".py") {
			l = "python"
		}
		t0 := cpu()
		script.Decode(string(s), l)
		t1 := cpu()
		u := Script(string(s), l)
		d := cpu() - t1
		tot["static "+l] += t1 - t0
		tot[l] += d
		if u.Unread != nil || d > 150*time.Millisecond {
			fmt.Println(p, len(s), d, u.Unread.Details())
		}
		if os.Getenv("SHOW") != "" {
			for _, l := range u.Layers {
				fmt.Printf("%v %.300q\n", l.Steps, l.Fresh())
			}
			fmt.Println(effectsOf(u), u.Unevaluated)
		}
	}
	fmt.Println(tot)
}
