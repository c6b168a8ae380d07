<?xml version="1.0" encoding="UTF-8"?>
<!-- Compiles, packs, unpacks and checksums. It is also the input of report.xsl. -->
<project name="cipher" default="all">
  <macrodef name="digest">
    <attribute name="algorithm"/>
    <sequential>
      <checksum algorithm="@{algorithm}" todir="out/sums"><fileset dir="out/classes"/></checksum>
    </sequential>
  </macrodef>
  <target name="compile">
    <mkdir dir="out/classes"/>
    <javac srcdir="cipher:java" destdir="out/classes" includeantruntime="false" debug="true"/>
  </target>
  <target name="pack" depends="compile">
    <jar destfile="cipher.jar" basedir="out/classes"/>
    <tar destfile="cipher.tar.bz2" compression="bzip2"><zipfileset src="cipher.jar" includes="**/*.class"/></tar>
    <untar src="cipher.tar.bz2" compression="bzip2" dest="out/unpacked"/>
  </target>
  <target name="all" depends="pack">
    <parallel>
      <digest algorithm="SHA-256"/>
      <digest algorithm="MD5"/>
    </parallel>
    <copy file="cipher/Cipher.java" tofile="out/filtered.txt">
      <filterchain><stripjavacomments/><replaceregex pattern="[aeiou]" replace="*" flags="g"/></filterchain>
    </copy>
  </target>
</project>
