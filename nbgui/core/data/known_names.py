"""Common names of people. A share of them in a column shows that the whole column holds names.

Those that are everyday words too, such as Brown, May and Will, are left out.
"""

_GIVEN_NAMES = """
aaron abdul abigail adam adrian ahmad ahmed aisha alan albert alberto alejandro alex alexander alexandra alexei
alexis ali alice alicia alison amanda amelia amir amit amy ana andre andrea andreas andrew andy angela anil anita
ann anna anne anthony antonio arjun arthur ashley ava barbara ben benjamin beth betty beverly bob brandon brenda
brian brittany bruce bruno bryan camille carl carla carlos carmen carol caroline carolyn catherine charles charlie
charlotte cheryl chloe chris christian christina christine christopher cindy claire clara claudia colin connor craig
cristina cynthia dan daniel daniela danielle darren dave david deborah debra deepak denise dennis derek diana diane
diego dmitri donald donna doris dorothy douglas dylan edward elena elijah elizabeth ella ellen emily emma eric erik
erin ethan eugene eva evelyn fatima felix fernando fiona frances francesco francisco francois frank fred gabriel
gabriela gareth gary gemma george gerald giovanni giulia giuseppe gloria gordon graham greg gregory hannah hans
harold harry hassan heather helen henry hiroshi hugo hussein ian ibrahim igor irina isabel isabella isla ivan jack
jacob jacqueline james jamie jan jane janet janice jason javier jean jeff jeffrey jennifer jenny jeremy jerry jesse
jessica jill jim joan joanna joanne joao joe johan johannes john jonas jonathan jorge jose joseph josh joshua joyce
juan judith judy julia julian julie justin karen karl kate katherine kathleen kathryn katie kayla keith kelly
kenneth kevin kimberly klaus kyle larry lars laura lauren lawrence leah lena leo leon liam linda lisa logan lori
louis louise luca lucas lucia lucy luis lukas luke manuel marc marco margaret maria marie marilyn mario mark marta
martha martin mary matt matteo matthew megan mehmet melanie melissa mia michael michel michelle miguel mike mohamed
mohammad mohammed monica muhammad mustafa nancy natalia natalie nathan neha neil nicholas nick nicola nicolas nicole
nina noah olga oliver olivia omar oscar pablo pamela paolo patricia patrick paul paula pedro peter philip pierre
piotr pooja priya rachel rafael rahul raj rajesh ralph randy ravi raymond rebecca ricardo richard robert roberto
roger ronald rosa roy russell ruth ryan sally sam samantha samuel sandra sanjay sara sarah scott sean sebastian
sergei sergio shannon sharon shirley simon sofia sophia sophie stefan stephanie stephen steve steven stuart sunil
susan tammy teresa terry theresa thomas tiffany tim timothy tina todd tom tony tracy tyler vanessa victor victoria
vijay vincent vladimir walter wayne wendy william wolfgang yuki yusuf zachary zoe
"""
GIVEN_NAMES = frozenset(_GIVEN_NAMES.split())

_SURNAMES = """
adams allen alvarez anderson bailey becker bennett bernard bianchi brooks campbell carter castillo chan chang chavez
chen cheng choi clark clarke cohen collins cooper costa cox cruz davies davis diaz dubois edwards evans fernandez
ferrari ferreira fischer flores garcia gomez gonzalez griffiths guo gupta gutierrez hansen harris harrison hernandez
hoffmann huang hughes ivanov jackson jensen jimenez johansson johnson jones kaur khan kim kowalski kumar lee lewis
li lin liu lopez martinez mendoza meyer miller mitchell moore morales morgan morris mueller muller murphy myers
müller nelson nguyen nielsen novak o'brien o'connor oliveira ortiz parker patel pereira perez peterson pham phillips
ramirez ramos reyes richardson rivera roberts robinson rodriguez rogers ross rossi ruiz russo sanchez sanders santos
sato schmidt schneider shah sharma silva singh smith stewart sullivan suzuki takahashi tanaka taylor thompson torres
tran turner wagner walker walsh wang watanabe watson weber williams wilson wong wright wu xu yang yilmaz zhang zhao
zhou zhu
"""
SURNAMES = frozenset(_SURNAMES.split())

TITLES = frozenset({"mr", "mrs", "ms", "miss", "mx", "dr", "prof", "herr", "frau", "mme", "sr", "sra"})

CHINESE_SURNAMES = (
    "王李张刘陈杨黄赵吴周徐孙马朱胡郭何高林罗郑梁谢宋唐许韩冯邓曹彭曾肖田董袁潘于蒋蔡余杜叶程苏魏吕丁任沈姚卢姜崔钟谭陆汪范金石"
    "廖贾夏韦付傅方白邹孟熊秦邱江尹薛闫阎段雷侯龙史陶黎贺顾毛郝龚邵万钱严覃武戴莫孔向汤常温康施文牛樊葛邢安齐易乔伍庞颜倪庄聂章"
    "鲁岳翟殷詹申耿关兰焦俞左柳甘祝包宁尚符舒阮柯纪梅童凌毕单季裴霍涂成苗谷盛曲翁冉骆蓝路游辛靳管柴蒙鲍华喻祁蒲房滕屈饶解牟艾尤"
    "欧司诸萧赖洪卫褚戚窦"
    "張劉陳楊黃趙吳孫馬羅鄭謝許韓馮鄧蔣葉蘇呂盧鍾譚陸賈韋鄒龍賀顧龔萬錢嚴湯溫齊喬龐顏莊聶魯關蘭紀畢駱藍鮑華歐蕭賴簡"
)
