package io.github.opcuamcp.demo.tia;

import static io.github.opcuamcp.demo.tia.Input.object;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The TIA Portal processes of the simulated host, and the projects on its disk. Every edit counts
 * as saved.
 */
final class Portal {
  private static final class Instance {
    final int pid;
    final boolean startedByBridge;
    boolean headless;
    @Nullable Project project;

    Instance(int pid, boolean startedByBridge, boolean headless) {
      this.pid = pid;
      this.startedByBridge = startedByBridge;
      this.headless = headless;
    }

    Optional<String> projectPath() {
      return Optional.ofNullable(project).map(Project::path);
    }
  }

  private final List<Instance> instances = new ArrayList<>();
  private final Named<Project> disk = new Named<>("project");
  private @Nullable Instance attached;
  private int lastPid = 4000;
  private boolean protectionRequired;
  private boolean upgradeRequired;

  Project project() {
    if (attached == null || attached.project == null) {
      throw Refusal.conflict("No project is open. Connect to one, or create one.");
    }
    return attached.project;
  }

  List<?> instances() {
    return instances.stream()
        .map(
            instance ->
                object(
                    "pid",
                    instance.pid,
                    "headless",
                    instance.headless,
                    "projectPath",
                    instance.projectPath()))
        .toList();
  }

  List<?> projects() {
    return disk.all().stream().map(Project::summary).toList();
  }

  Object status() {
    Optional<String> path = Optional.ofNullable(attached).flatMap(Instance::projectPath);
    return object(
        "attached",
        attached != null,
        "hasProject",
        path.isPresent(),
        "boundProjectPath",
        path,
        "bindingDrift",
        false);
  }

  Object start(boolean headless) {
    return object("pid", attach(headless).pid);
  }

  Object showUi() {
    Instance instance = attach(false);
    if (instance.headless) {
      instance.headless = false;
      instance.project = null;
    }
    return object("pid", instance.pid, "headless", false);
  }

  void startWith(String projectPath) {
    var instance = new Instance(++lastPid, false, false);
    instance.project =
        disk.find(projectPath).orElseGet(() -> disk.add(projectPath, new Project(projectPath)));
    instances.add(instance);
  }

  Object connect(Optional<String> path) {
    Optional<Project> wanted = path.map(disk::get);
    Optional<Instance> holder =
        Stream.concat(Stream.ofNullable(attached), instances.stream())
            .filter(
                instance ->
                    instance.project != null && wanted.map(instance.project::equals).orElse(true))
            .findFirst();
    if (holder.isPresent()) {
      attached = holder.get();
      return object(
          "projectPath",
          project().path(),
          "alreadyOpen",
          true,
          "reusedPortal",
          true,
          "closedForeign",
          List.of());
    }
    return open(
        wanted.orElseThrow(
            () -> Refusal.badRequest("No project is open, so projectPath is required.")));
  }

  Object create(String directory, String name) {
    String folder = emptyFolder(directory);
    String path = folder + name + "\\" + name + ".ap21";
    return open(disk.add(path, new Project(path)));
  }

  Object saveAs(String directory) {
    Project project = project();
    String path = emptyFolder(directory) + project.name() + ".ap21";
    disk.delete(project.path());
    project.moveTo(path);
    return disk.add(path, project).summary();
  }

  private String emptyFolder(String directory) {
    String folder = directory.replace('/', '\\').replaceFirst("\\\\*$", "\\\\");
    if (disk.all().stream()
        .anyMatch(project -> project.path().regionMatches(true, 0, folder, 0, folder.length()))) {
      throw Refusal.conflict("The directory " + directory + " is not empty.");
    }
    return folder;
  }

  /** Like the bridge, this closes whatever the process had open, without asking. */
  private Object open(Project project) {
    boolean reused = !instances.isEmpty();
    Instance instance = attach(true);
    List<String> closed = instance.projectPath().stream().toList();
    instance.project = project;
    return object(
        "projectPath",
        project.path(),
        "alreadyOpen",
        false,
        "reusedPortal",
        reused,
        "closedForeign",
        closed);
  }

  Object close() {
    String path = project().path();
    Instance instance = attach(true);
    instance.project = null;
    return object("closed", path, "portalKept", true, "pid", instance.pid);
  }

  Object disconnect() {
    boolean ended = attached != null && attached.startedByBridge && instances.remove(attached);
    attached = null;
    return object("ended", ended);
  }

  private Instance attach(boolean headless) {
    if (attached == null) {
      if (instances.isEmpty()) {
        instances.add(new Instance(++lastPid, true, headless));
      }
      attached = instances.get(0);
    }
    return attached;
  }

  Compilation compile(Station cpu) {
    return Compilation.of(cpu.requireOffline(), protectionRequired);
  }

  void requireProtection() {
    protectionRequired = true;
  }

  void requireUpgrade() {
    upgradeRequired = true;
  }

  boolean isUpgradeRequired() {
    return upgradeRequired;
  }
}
