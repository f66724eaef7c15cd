package deployment

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"tribunal/shared/model"
	"tribunal/shared/sandbox"
	"tribunal/shared/sandbox/connect"
	"tribunal/shared/service/queue"
)

// maxObjectMiB leaves room on a function's disk for what is unpacked from the object.
const maxObjectMiB = 4096

// logDays are the periods that CloudWatch Logs offers.
var logDays = []int{1, 3, 5, 7, 14, 30, 60, 90, 120, 150, 180, 365, 400, 545, 731, 1096, 1827, 2192, 2557, 2922, 3288, 3653}

// schedules are none, a rate whose unit agrees with its number, and a cron that leaves one of its two days open.
const schedules = `|rate\((1 (minute|hour|day)|([2-9]|[1-9]\d+) (minute|hour|day)s)\)|cron\(\S+ \S+ (\? \S+ [^?\s]+|[^?\s]+ \S+ \?) \S+\)`

func matches(pattern, text string) bool {
	return regexp.MustCompile("^(?:" + pattern + ")$").MatchString(text)
}

// check refuses what would fail minutes into a deployment, or widen a role: names end up in IAM policies.
func (c Config) check() error {
	var problems []error
	need := func(holds bool, format string, args ...any) {
		if !holds {
			problems = append(problems, fmt.Errorf(format, args...))
		}
	}
	keep := c.Retention
	need(c.Version == 1, "this Tribunal reads version 1, not %d", c.Version)
	need(matches(`[A-Za-z][A-Za-z0-9-]{0,39}`, c.Stack), "stack is a letter followed by up to 39 letters, digits and hyphens")
	for _, name := range append(c.Models(), cmp.Or(c.FirstLookModel, c.Model)) {
		need(!strings.HasPrefix(name, model.Replay), "a stack cannot replay a bundle; use `tribunal analyze` for that")
		need(!strings.HasPrefix(name, model.OpenAI) || c.BaseURL != "", "an openai: model needs base_url")
		need(!strings.ContainsAny(name, "*?$ "), "%q is no model's name", name)
	}
	need(c.MaxObjectMiB >= 1 && c.MaxObjectMiB <= maxObjectMiB, "max_object_mib is from 1 to %d", maxObjectMiB)
	need(c.Budget.DayDollars >= 0 && c.Budget.UrgentDollars >= 0, "a budget cannot be negative; use 0 for none")
	need(c.Budget.DayDollars == 0 || c.Budget.UrgentDollars < c.Budget.DayDollars, "budget.urgent_dollars is a part of day_dollars, and must be less")
	need(c.Concurrency.Runs >= 1 && c.Concurrency.Urgent >= 0 && c.Concurrency.Runs+c.Concurrency.Urgent <= queue.MaxSlots, "concurrency.runs is at least 1, and with urgent at most %d", queue.MaxSlots)
	need(min(keep.SampleDays, keep.EvidenceDays, keep.ObjectLockDays) >= 0, "a retention cannot be negative; use 0 to keep for ever")
	need(slices.Contains(logDays, keep.LogDays), "retention.log_days is one of %v", logDays)
	need(keep.ObjectLockDays == 0 || !keep.DeleteOnDestroy, "locked bundles cannot be deleted; drop object_lock_days or delete_on_destroy")
	need(matches(schedules, c.Rescan.Schedule), "rescan.schedule is rate(1 day), rate(7 days), cron(0 3 ? * SUN *) with six fields and ? for one of the days, or off")
	need(c.Rescan.MaxRuns >= 1, "rescan.max_runs is at least 1")
	need(matches(`|[^@\s]+@[^@\s]+`, c.Notify.AlarmEmail), "notify.alarm_email is one mail address")
	need(c.Notify.QueueAgeMinutes >= 1, "notify.queue_age_minutes is at least 1")
	need(c.Sandbox.TimeoutMinutes >= 1 && c.Sandbox.TimeoutMinutes <= 600, "sandbox.timeout_minutes is from 1 to 600")
	for _, secret := range []string{c.Sandbox.Secret, c.Secrets.OpenAI, c.Secrets.ToolServers} {
		need(matches(`(arn:[a-z-]+:secretsmanager:[a-z0-9-]+:\d{12}:secret:)?[\w/+=.@-]*`, secret), "a secret is given by its name or ARN in Secrets Manager, never by its value")
	}
	for _, name := range slices.Sorted(maps.Keys(c.MemoryMB)) {
		need(c.MemoryMB[name] >= 128 && c.MemoryMB[name] <= 10240, "memory_mb.%s is from 128 to 10240", name)
	}
	for _, watched := range c.Watch {
		need(matches(`[a-z0-9][a-z0-9.-]{1,61}[a-z0-9]`, watched.Bucket), "watch: %q is no bucket's name; leave out s3:// and the prefix", watched.Bucket)
		need(matches(`|[^/*?$][^*?$]*`, watched.Prefix), "watch: the prefix %q is plain text, with no *, ? or $, and no slash at its start", watched.Prefix)
		need(matches(`|arn:[a-z-]+:kms:[a-z0-9-]+:\d{12}:key/[\w-]+`, watched.KMSKey), "watch: kms_key is a key's ARN, not its alias or id")
	}
	if c.Sandbox.Kind != "" || c.Sandbox.URL != "" {
		// The secret's name stands in for the token, which is read only when a sample is sent.
		_, err := connect.Open(sandbox.Config{Kind: c.Sandbox.Kind, URL: c.Sandbox.URL, Token: c.Sandbox.Secret})
		need(err == nil, "sandbox: %v", err)
	}
	return errors.Join(problems...)
}
