//! A suggestion, when taken, never changes what the author meant.

use crate::{assert_refused, compile, document};

/// The word that the first error suggests for `word`, which stands in place of the `@`.
fn suggestion(body: &str, word: &str) -> Option<String> {
    let errors = compile(&document(&body.replace('@', word))).unwrap_err().to_string();
    Some(errors.split_once("did you mean `")?.1.split_once('`')?.0.to_owned())
}

const ELEMENT: &str = "<@/>";
const ATTRIBUTE: &str = "<DIV first='1' second='2' @='3'/>";
const TYPE: &str = "<CONV register='1' to='@'/>";
const FUNCTION: &str = "<MIGRATE requires='@(1)'/>";

#[test]
fn a_name_with_another_meaning_gets_no_suggestion() {
    for (body, words) in [
        (
            ELEMENT,
            "COT COTH ACOT ASEC SINC SINPI SIGN SGN LOG3 LOG16 LOGN EXP10 ERFCX ERFI IGAMMA ILOGB",
        ),
        (ELEMENT, "FREXP SQR RSQRT ISQRT FMIN FMAX MINU AMAX ARGMAX FMA MADD IMUL MULH IDIV DIVS"),
        (
            ELEMENT,
            "ADC ADDC SBB SUBB RSUB NOT NOR NAND XNOR ANDN ORN ROL ROR SAL SRL SLL SHLD SHRD",
        ),
        (
            ELEMENT,
            "JA JB JAE JBE JZ JNZ JS JO JP JC JNC JAL JR JLTU JGEU BLT BLE CMPS CMN CMOV MOVZ",
        ),
        (
            ELEMENT,
            "SRANDOM RANDN RESTORE LOOP LEA POP PUSH PUTS PUTC FOR FILE SEEK STRCAT REALLOC CALLOC",
        ),
        (ATTRIBUTE, "test reset best offset2 third"),
        ("<MIGRATE @='a'/>", "if in range"),
        ("<RANDOM to='m1' @='2'/>", "mu max min mod mean"),
        (
            TYPE,
            "i1 i2 i16 i44 u8 u4 f4 f8 r8 uint int4 int128 uint4 ulong float16 float128 complex32 bfloat",
        ),
        (
            FUNCTION,
            "regexps strncmp strcpy stringListSum isAbstime rand sin mod log pow10 isNaN sqrt",
        ),
    ] {
        for word in words.split(' ') {
            assert_eq!(suggestion(body, word), None, "{word}");
        }
    }
}

#[test]
fn a_slip_or_a_synonym_gets_the_keyword() {
    for (body, pairs) in [
        (ELEMENT, "JNE:JNEQ jg:JGR JGT:JGR JL:JLT JE:JEQ MOV:MOVE POW:ELEV LN:LOG"),
        (ELEMENT, "SHOWW:SHOW SHW:SHOW STROE:STORE LABLE:LABEL RETRN:RETURN REGISTER:REGISTERS"),
        (ATTRIBUTE, "dest:target taget:target reslut:result"),
        (TYPE, "interger:integer strign:string f64:double"),
        (FUNCTION, "isUndefind:isUndefined flor:floor subtsr:substr"),
    ] {
        for (word, meant) in pairs.split(' ').filter_map(|pair| pair.split_once(':')) {
            assert_eq!(suggestion(body, word).as_deref(), Some(meant), "{word}");
        }
    }
}

#[test]
fn a_call_that_can_only_be_an_error_is_refused() {
    for (attribute, part) in [
        ("requires='nosuch(1)'", "no function `nosuch`"),
        ("rank='true ? 1 : size({[a = nosuch()]})'", "no function `nosuch`"),
        ("requires='ifThenElse(true, 1)'", "`ifThenElse` takes 3 arguments, not 2"),
        ("rank='MIN(1, 2)'", "`min` takes 1 argument, not 2"),
        ("requires='regexp(Name)'", "takes 2 or 3 arguments, not 1"),
    ] {
        for element in ["FORK", "CALL", "MIGRATE"] {
            assert_refused(compile(&document(&format!("<{element} {attribute}/>"))), part);
        }
    }
    compile(&document("<MIGRATE rank='SIZE(strcat()) + size(substr(Name, 1))'/>")).unwrap();
}
