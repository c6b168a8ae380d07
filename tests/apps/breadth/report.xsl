<?xml version="1.0" encoding="UTF-8"?>
<!-- Keys, sorting, numbering and recursion over any document. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
  <xsl:output method="html" indent="yes"/>
  <xsl:key name="attributes" match="@*" use="name()"/>
  <xsl:template match="/">
    <html>
      <xsl:for-each select="//@*[generate-id() = generate-id(key('attributes', name())[1])]">
        <xsl:sort select="count(key('attributes', name()))" data-type="number" order="descending"/>
        <xsl:sort select="name()"/>
        <p><xsl:value-of select="concat(name(), ' ', format-number(count(key('attributes', name())) div count(//@*), '0.0%'))"/></p>
      </xsl:for-each>
      <xsl:apply-templates select="*"/>
      <xsl:call-template name="fibonacci"><xsl:with-param name="n" select="18"/></xsl:call-template>
    </html>
  </xsl:template>
  <xsl:template match="*">
    <div title="{translate(name(), 'abcde', 'ABCDE')}"><xsl:number level="multiple" count="*" format="1.a.i"/><xsl:apply-templates select="*"/></div>
  </xsl:template>
  <xsl:template name="fibonacci">
    <xsl:param name="n"/>
    <xsl:choose>
      <xsl:when test="$n &lt; 2"><xsl:value-of select="$n"/></xsl:when>
      <xsl:otherwise>
        <xsl:variable name="a"><xsl:call-template name="fibonacci"><xsl:with-param name="n" select="$n - 1"/></xsl:call-template></xsl:variable>
        <xsl:variable name="b"><xsl:call-template name="fibonacci"><xsl:with-param name="n" select="$n - 2"/></xsl:call-template></xsl:variable>
        <xsl:value-of select="$a + $b"/>
      </xsl:otherwise>
    </xsl:choose>
  </xsl:template>
</xsl:stylesheet>
