package dev.candor.cli.training;

import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassFileVersion;
import java.lang.classfile.ClassHierarchyResolver;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeTransform;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.stream.Stream;

/**
 * JDK 25 caches no class from before Java 6, nor any that depends on one, and picocli is built for
 * Java 5. All that its classes lack is stack maps.
 */
final class OldClasses {
  private static final ClassFile CLASSES =
      ClassFile.of(
          ClassFile.StackMapsOption.GENERATE_STACK_MAPS,
          ClassFile.ClassHierarchyResolverOption.of(
              ClassHierarchyResolver.ofResourceParsing(ClassLoader.getSystemClassLoader())
                  .cached()));

  private static final ClassTransform UPGRADE =
      ClassTransform.transformingMethodBodies(CodeTransform.ACCEPT_ALL)
          .andThen(
              (type, element) ->
                  type.with(
                      element instanceof ClassFileVersion version
                              && version.majorVersion() < ClassFile.JAVA_7_VERSION
                          ? ClassFileVersion.of(ClassFile.JAVA_7_VERSION, 0)
                          : element));

  private OldClasses() {}

  /** Writes a copy of a jar of the class path in the folder, and gives its path. */
  static Path upgrade(Path jar, Path folder) throws IOException {
    Path copy =
        Files.copy(jar, folder.resolve(jar.getFileName()), StandardCopyOption.REPLACE_EXISTING);
    try (FileSystem zip = FileSystems.newFileSystem(copy);
        Stream<Path> entries = Files.walk(zip.getPath("/"))) {
      for (Path file : entries.filter(entry -> entry.toString().endsWith(".class")).toList()) {
        Files.write(file, CLASSES.transformClass(CLASSES.parse(file), UPGRADE));
      }
    }
    return copy;
  }
}
