package io.github.opcuamcp.host;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.github.opcuamcp.core.tool.AnyTool;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  static final String BASE = "io.github.opcuamcp.";
  static final List<String> PACKS = List.of("gms", "history", "schema", "tia");
  static final String[] LIBRARIES = packages(Stream.concat(Stream.of("core"), PACKS.stream()));
  static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .withImportOption(location -> !location.contains("testkit"))
          .importPackages("io.github.opcuamcp");

  private static String[] packages(Stream<String> modules) {
    return modules.map(module -> BASE + module + "..").toArray(String[]::new);
  }

  @Test
  void coreKnowsNoPackAndAPackNoOther() {
    for (String module : Stream.concat(Stream.of("core"), PACKS.stream()).toList()) {
      String[] others =
          packages(
              Stream.concat(PACKS.stream(), Stream.of("host", "demo"))
                  .filter(other -> !other.equals(module)));
      noClasses()
          .that()
          .resideInAPackage(BASE + module + "..")
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(others)
          .check(CLASSES);
    }
  }

  @Test
  void packsUseOnlyThePlatformOfCoresInternals() {
    noClasses()
        .that()
        .resideInAnyPackage(packages(PACKS.stream()))
        .should()
        .dependOnClassesThat(
            JavaClass.Predicates.resideInAPackage(BASE + "core.internal..")
                .and(
                    JavaClass.Predicates.resideOutsideOfPackage(BASE + "core.internal.platform..")))
        .check(CLASSES);
  }

  @Test
  void librariesBringNoServerNoLoggingBackEndAndNoJsonBinding() {
    noClasses()
        .that()
        .resideInAnyPackage(LIBRARIES)
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "org.eclipse.milo.opcua.sdk.server..",
            "org.slf4j.simple..",
            "io.modelcontextprotocol.json.jackson2..",
            "com.networknt..",
            "tools.jackson..")
        .check(CLASSES);
  }

  @Test
  void onlyTheAdaptersKnowTheMcpSdk() {
    noClasses()
        .that()
        .resideInAnyPackage(LIBRARIES)
        .and()
        .resideOutsideOfPackage(BASE + "core.mcp")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("io.modelcontextprotocol..")
        .check(CLASSES);
  }

  @Test
  void librariesHoldNoStaticStateAndDoNotPrint() {
    fields()
        .that()
        .areStatic()
        .and()
        .areDeclaredInClassesThat()
        .resideInAnyPackage(LIBRARIES)
        .should()
        .beFinal()
        .check(CLASSES);
    noClasses()
        .that()
        .resideInAnyPackage(LIBRARIES)
        .should()
        .accessField(System.class, "out")
        .orShould()
        .accessField(System.class, "err")
        .check(CLASSES);
  }

  @Test
  void theDemoStandsAloneAndTheHostDefinesNoTool() {
    noClasses()
        .that()
        .resideInAPackage(BASE + "demo..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(LIBRARIES)
        .orShould()
        .dependOnClassesThat()
        .resideInAPackage(BASE + "host..")
        .check(CLASSES);
    noClasses()
        .that()
        .resideInAPackage(BASE + "host..")
        .should()
        .beAssignableTo(AnyTool.class)
        .check(CLASSES);
  }
}
