<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0"
          xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
          xsi:schemaLocation="http://maven.apache.org/ASSEMBLY/2.2.0 https://maven.apache.org/xsd/assembly-2.2.0.xsd">
  <id>job-jar</id>
  <formats>
    <format>jar</format>
  </formats>
  <includeBaseDirectory>false</includeBaseDirectory>

  <fileSets>
    <fileSet>
      <directory>target/classes</directory>
      <outputDirectory/>
      <includes>
        <include>io/evenkeel/client/Launcher.class</include>
        <include>META-INF/**</include>
      </includes>
    </fileSet>
  </fileSets>
  <files>
    <file>
      <source>../LICENSE</source>
      <outputDirectory>META-INF</outputDirectory>
    </file>
    <file>
      <!-- Hadoop puts a job jar's lib/ on the classpath. -->
      <source>target/evenkeel-classes.jar</source>
      <outputDirectory>lib</outputDirectory>
    </file>
  </files>
</assembly>
