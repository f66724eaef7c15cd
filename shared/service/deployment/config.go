// Package deployment holds what the CDK app and the deployed functions agree on: the configuration file,
// and the names of the stack's resources.
package deployment

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"tribunal/shared/model"
	"tribunal/shared/run"
	"tribunal/shared/service/queue"
	"tribunal/shared/text/yamlfile"
)

// Config is the configuration file. It names secrets, and holds none.
type Config struct {
	Version int    `yaml:"version"`
	Stack   string `yaml:"stack"`
	Model   string `yaml:"model"`
	// FirstLookModel takes the first look of the runs that have Model.
	FirstLookModel string `yaml:"first_look_model"`
	// OtherModels are those that a submission may ask for besides Model and offline.
	OtherModels []string `yaml:"other_models"`
	BaseURL     string   `yaml:"base_url"`
	// Team is for dropped files. A submission through the API that names none gets the default team.
	Team string `yaml:"team"`
	TLP  string `yaml:"tlp"`
	// Home is a folder, relative to the file, whose teams, prompts and data ship with the functions.
	Home         string `yaml:"home"`
	Engines      bool   `yaml:"engines"`
	MaxObjectMiB int64  `yaml:"max_object_mib"`
	// MemoryMB overrides the memory of functions, by name.
	MemoryMB map[string]int `yaml:"memory_mb"`

	Budget      Budget      `yaml:"budget"`
	Concurrency Concurrency `yaml:"concurrency"`
	Retention   Retention   `yaml:"retention"`
	Rescan      Rescan      `yaml:"rescan"`
	Notify      Notify      `yaml:"notify"`
	Sandbox     Sandbox     `yaml:"sandbox"`
	Secrets     Secrets     `yaml:"secrets"`
	Watch       []Watched   `yaml:"watch"`
}

// Budget bounds the use of models. Zero sets no bound.
type Budget struct {
	Run           run.Budget `yaml:"run"`
	DayDollars    float64    `yaml:"day_dollars"`
	UrgentDollars float64    `yaml:"urgent_dollars"`
}

// Concurrency is the number of slots.
type Concurrency struct {
	Runs   int `yaml:"runs"`
	Urgent int `yaml:"urgent"`
}

// Retention is counted in days. Zero keeps for ever, or sets no lock.
type Retention struct {
	SampleDays      int  `yaml:"sample_days"`
	EvidenceDays    int  `yaml:"evidence_days"`
	LogDays         int  `yaml:"log_days"`
	ObjectLockDays  int  `yaml:"object_lock_days"`
	DeleteOnDestroy bool `yaml:"delete_on_destroy"`
}

// Rescan says when the stored samples are scanned again, and how many runs one rescan may start.
type Rescan struct {
	// Schedule is an EventBridge expression, or empty.
	Schedule string `yaml:"schedule"`
	MaxRuns  int    `yaml:"max_runs"`
}

// Notify says who is told, besides EventBridge.
type Notify struct {
	SNS             bool   `yaml:"sns"`
	AlarmEmail      string `yaml:"alarm_email"`
	QueueAgeMinutes int    `yaml:"queue_age_minutes"`
}

// Sandbox is where samples are run. Without a kind, none leaves the account.
type Sandbox struct {
	Kind           string `yaml:"kind"`
	URL            string `yaml:"url"`
	Secret         string `yaml:"secret"`
	TimeoutMinutes int    `yaml:"timeout_minutes"`
}

// Secrets are names or ARNs in Secrets Manager.
type Secrets struct {
	OpenAI string `yaml:"openai"`
	// ToolServers is a JSON object of the variables that tool-servers.yaml names.
	ToolServers string `yaml:"tool_servers"`
}

// Watched is a bucket that the stack did not make.
type Watched struct {
	Bucket string `yaml:"bucket"`
	Prefix string `yaml:"prefix"`
	KMSKey string `yaml:"kms_key"`
	Team   string `yaml:"team"`
	Urgent bool   `yaml:"urgent"`
}

// Load reads and checks a configuration file.
func Load(path string) (Config, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return Config{}, fmt.Errorf("reading the deployment's configuration: %w", err)
	}
	return Parse(path, text)
}

// Parse checks a configuration, and fills in what it leaves out.
func Parse(name string, text []byte) (Config, error) {
	usual := run.DefaultSettings()
	c := Config{
		Version: 1, Stack: "Tribunal", Team: "default", TLP: usual.TLP, Engines: true, MaxObjectMiB: 1024,
		Budget: Budget{Run: usual.Budget}, Concurrency: Concurrency{Runs: 4, Urgent: 1}, Retention: Retention{LogDays: 90},
		Rescan: Rescan{MaxRuns: 25}, Notify: Notify{QueueAgeMinutes: 60}, Sandbox: Sandbox{TimeoutMinutes: 20},
	}
	if err := yamlfile.YAML(name, text, &c); err != nil {
		return c, err
	}
	c.Team, c.Sandbox.Kind = strings.TrimSpace(c.Team), strings.ToLower(strings.TrimSpace(c.Sandbox.Kind))
	if c.Rescan.Schedule = strings.TrimSpace(c.Rescan.Schedule); strings.EqualFold(c.Rescan.Schedule, "off") {
		c.Rescan.Schedule = ""
	}
	settings, err := c.Queue().Settings.Checked()
	c.Model, c.FirstLookModel, c.TLP = settings.Model, settings.FirstLookModel, settings.TLP
	for i, other := range c.OtherModels {
		spec, specErr := model.ParseSpec(other)
		c.OtherModels[i], err = spec.String(), cmp.Or(err, specErr)
	}
	if err = cmp.Or(err, c.check()); err != nil {
		return c, fmt.Errorf("%s: %w", name, err)
	}
	return c, nil
}

// Models are those that a run may have.
func (c Config) Models() []string { return append([]string{c.Model, model.Offline}, c.OtherModels...) }

// Queue returns the part that the queue needs.
func (c Config) Queue() queue.Config {
	config := queue.Config{
		DropTeam: c.Team, Models: c.Models(), MaxSampleBytes: c.MaxObjectMiB << 20,
		Settings: run.Settings{Model: c.Model, FirstLookModel: c.FirstLookModel, BaseURL: c.BaseURL, Budget: c.Budget.Run, TLP: c.TLP},
		Slots:    c.Concurrency.Runs + c.Concurrency.Urgent, UrgentSlots: c.Concurrency.Urgent,
		DailyDollars: c.Budget.DayDollars, UrgentDollars: c.Budget.UrgentDollars,
		RescanCap: c.Rescan.MaxRuns, SampleDays: c.Retention.SampleDays, EvidenceDays: c.Retention.EvidenceDays,
	}
	for _, w := range c.Watch {
		config.Watched = append(config.Watched, queue.Watched{Bucket: w.Bucket, Prefix: w.Prefix, Team: w.Team, Urgent: w.Urgent})
	}
	return config
}
