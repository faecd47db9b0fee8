package dev.sluice.sqltests;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClass.Predicates;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.library.dependencies.SliceAssignment;
import com.tngtech.archunit.library.dependencies.SliceIdentifier;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses DRIVER = new ClassFileImporter().importPath(classes("driver"));
  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .importPaths(classes("driver"), classes("adapters"), classes("server"));

  @Test
  void packagesHaveNoCycles() {
    slices().assignedFrom(new Packages()).should().beFreeOfCycles().check(PRODUCT);
  }

  @Test
  void onlyTheEngineKnowsDuckDb() {
    // The engine's bridge to package-private methods has to live in DuckDB's own package.
    noClasses()
        .that()
        .resideOutsideOfPackages("dev.sluice.engine..", "org.duckdb")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("org.duckdb..")
        .check(PRODUCT);
  }

  @Test
  void theDriverStandsAlone() {
    noClasses()
        .should()
        .dependOnClassesThat(
            Predicates.resideInAPackage("dev.sluice..")
                .and(
                    DescribedPredicate.describe(
                        "are in another module",
                        (JavaClass type) ->
                            !DRIVER.contain(type.getBaseComponentType().getName()))))
        .check(DRIVER);
  }

  private static Path classes(String module) {
    return Path.of(System.getProperty("sluice.root"), module, "target", "classes");
  }

  /** Each of our packages, with the generated parser as part of the one that drives it. */
  private static final class Packages implements SliceAssignment {
    @Override
    public SliceIdentifier getIdentifierOf(JavaClass type) {
      String name = type.getPackageName();
      return name.startsWith("dev.sluice")
          ? SliceIdentifier.of(name.replace(".sql.parse.generated", ".sql.parse"))
          : SliceIdentifier.ignore();
    }

    @Override
    public String getDescription() {
      return "packages";
    }
  }
}
