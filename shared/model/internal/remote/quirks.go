package remote

import "sync"

// Quirks remembers what a server has refused, so that later requests are sent in a form that it takes.
type Quirks[T comparable] struct {
	mu    sync.Mutex
	known T
}

// Known returns what has been learnt so far.
func (q *Quirks[T]) Known() T {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.known
}

// Learn records a lesson, and reports whether it changes a request that was sent knowing only sent.
// Calls that ran at once may each bring the same lesson, and each of them must be sent again.
func (q *Quirks[T]) Learn(sent T, lesson func(*T)) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	mended := sent
	lesson(&mended)
	lesson(&q.known)
	return mended != sent
}
