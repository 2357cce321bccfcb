# Loaded by RSpec, through SPEC_OPTS. It adds no formatter, so RSpec prints what it would without it.

# Only the outermost runner reports, because one that a test starts is a part of that test.
if (folder = ENV.delete("COUNTERSIGN_REPORTS"))
  owner = Process.pid
  root = Dir.pwd
  at_exit do
    next unless Process.pid == owner

    # This is required last, so that the project's bundle chooses the version.
    require "json"
    examples = RSpec.world.example_groups.flat_map(&:descendants).flat_map { |group| RSpec.world.filtered_examples[group] }
    finished = examples.select { |example| example.execution_result.status }
    tests = finished.map do |example|
      status = example.execution_result.status
      {
        name: example.description,
        groups: example.example_group.parent_groups.reverse.map(&:description),
        file: File.expand_path(example.metadata[:rerun_file_path], root),
        status: status == :pending ? "skipped" : status,
        message: example.exception&.message&.scrub,
      }.compact
    end
    problem = "it stopped before its last test" if finished.size < examples.size
    problem = "an error occurred outside the examples" if RSpec.world.non_example_failure
    report = { runner: "rspec", tests: tests, problem: problem }.compact
    File.write(File.join(folder, "#{owner}-#{Time.now.to_f}.json"), JSON.generate(report))
  rescue StandardError, LoadError
    # A missing report must not fail the gate.
  end
end
