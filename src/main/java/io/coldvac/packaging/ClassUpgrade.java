package io.coldvac.packaging;

import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassFileVersion;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeTransform;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/**
 * Gives the classes of a jar stack maps and Java 8's version number, and leaves their code as it is. The AOT cache
 * takes no class from before stack maps, so each command would have to load and verify picocli anew.
 */
public final class ClassUpgrade {
    private static final ClassTransform UPGRADE = ClassTransform.transformingMethodBodies(CodeTransform.ACCEPT_ALL)
            .andThen((builder, element) -> builder.with(
                    element instanceof ClassFileVersion ? ClassFileVersion.of(ClassFile.JAVA_8_VERSION, 0) : element));

    private ClassUpgrade() {}

    /** Rewrites the jar {@code args[0]}. A copy of it must be on the class path. */
    public static void main(String[] args) throws IOException {
        ClassFile format = ClassFile.of(ClassFile.StackMapsOption.GENERATE_STACK_MAPS);
        try (FileSystem jar = FileSystems.newFileSystem(Path.of(args[0]));
                Stream<Path> entries = Files.walk(jar.getPath("/"))) {
            for (Path entry :
                    entries.filter(path -> path.toString().endsWith(".class")).toList()) {
                var model = format.parse(entry);
                if (model.majorVersion() < ClassFile.JAVA_6_VERSION) {
                    Files.write(entry, format.transformClass(model, UPGRADE));
                }
            }
        }
    }
}
