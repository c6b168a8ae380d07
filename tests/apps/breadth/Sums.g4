// ANTLR generates a lexer, a parser and a visitor from this.
grammar Sums;

program: statement* EOF;
statement
  : NAME '=' expression ';'                                        # assignment
  | 'if' '(' expression ')' statement ('else' statement)?          # choice
  | '{' statement* '}'                                             # block
  ;
expression
  : <assoc = right> expression '^' expression                      # power
  | expression operator = ('*' | '/') expression                   # product
  | expression operator = ('+' | '-') expression                   # sum
  | NAME '(' (expression (',' expression)*)? ')'                   # call
  | (NAME | NUMBER | '(' expression ')')                           # atom
  ;

NAME: [a-zA-Z_] [a-zA-Z_0-9]*;
NUMBER: [0-9]+ ('.' [0-9]+)?;
SPACE: ([ \t\r\n]+ | '/*' .*? '*/') -> skip;
